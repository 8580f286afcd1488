berth_layer(analysis PUBLIC berth_workloads PRIVATE Boost::headers fmt::fmt)
