"""Turning a publisher's safetensors into the files that llama.cpp and whisper.cpp load.

A `Checkpoint` reads the tensors one at a time and merges Vestige's fine-tuning into them. bert.py
and whisper.py quantise and write them. Only numpy and `gguf` are needed, never PyTorch.
"""
