"""The span reader: windows, network, runtimes, decoding and training."""
