"""report.html: one page that needs no script, network or other file."""
