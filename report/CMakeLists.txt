berth_layer(report PUBLIC berth_experiments PRIVATE fmt::fmt Threads::Threads)
berth_cold(berth_report)
berth_embed(berth_report NAME page_assets FILES charts/page.css charts/page.js)
