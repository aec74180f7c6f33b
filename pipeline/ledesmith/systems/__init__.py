"""One file a system. Each reads `examples` and yields predictions; see registry.py."""
