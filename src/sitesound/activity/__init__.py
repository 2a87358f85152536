"""From timelines to the files and the report that `sitesound predict` writes."""
