"""The process that answers the DSH plugin: `server.py` reads requests, one module a method."""
