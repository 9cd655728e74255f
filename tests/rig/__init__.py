"""The real hosts, run against a recording provider on loopback."""
