berth_layer(report PRIVATE berth_io fmt::fmt)
berth_cold(berth_report)
berth_embed(berth_report NAME page_assets FILES charts/page.css charts/page.js)
