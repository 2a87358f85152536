"""Our method. docs/foreground.md explains its parts."""
