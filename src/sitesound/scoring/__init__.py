"""A stored model's timelines against labels, by time: `sitesound evaluate`."""
