"""The generative profile: one instruction-tuned GGUF reads, writes and perhaps transcribes.

profile.py runs in the engine, and sends requests (requests.py) to a child process (process.py,
child.py), so that a native crash can't take the engine down. In the child, model.py builds each
prompt on a cached prefix, and batcher.py decodes all requests together. The model never writes
freely: an answer is a form (forms.py), and it only fills in the blanks (blanks.py).
Before a model is chosen, it is scored on sample entries (trials.py).
"""
