berth_layer(sim PUBLIC berth_base PRIVATE Boost::headers fmt::fmt)

# An event passes through many small functions in many folders. As one unit they can be inlined.
set_target_properties(berth_sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
berth_hot(berth_sim)
