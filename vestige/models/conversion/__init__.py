"""Turning a publisher's safetensors into the files that llama.cpp and whisper.cpp load."""
