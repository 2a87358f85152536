"""Tell what a construction machine is doing from its sound."""
