berth_layer(run PUBLIC berth_cuda berth_plugin berth_scenario PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
berth_cold(berth_run run)
berth_embed(berth_run NAME published FILES ../configs/data/atc23_streams.csv ../configs/data/atc23_published.csv)
