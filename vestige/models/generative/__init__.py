"""The generative profile: one instruction-tuned GGUF reads, writes and perhaps hears."""
