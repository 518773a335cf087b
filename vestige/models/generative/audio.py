"""Audio into a sequence, through a model's own projector (llama.cpp's mtmd). Every call blocks."""

import ctypes
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from llama_cpp import llama_pos
from llama_cpp import mtmd_cpp as mtmd

from vestige.core.audio import SAMPLE_RATE
from vestige.models.generative.context import DecoderContext, Unloadable
from vestige.models.runtime.llama import start_llama
from vestige.models.runtime.threads import thread_count
from vestige.models.speech.loudness import samples_of


class AudioEncoder:
    """Feeds audio to a multimodal model. Close it before the model's context."""

    def __init__(self, projector: Path, context: DecoderContext) -> None:
        mtmd.mtmd_helper_log_set(start_llama(), ctypes.c_void_p())
        options = mtmd.mtmd_context_params_default()
        options.use_gpu, options.n_threads = context.gpu, thread_count(large_model=True)
        options.print_timings = options.warmup = False
        self._context = context
        self._handle: Any = mtmd.mtmd_init_from_file(os.fsencode(projector), context.model, options)
        if not self._handle:
            raise Unloadable
        if mtmd.mtmd_get_audio_sample_rate(self._handle) != SAMPLE_RATE:  # -1 if it only sees
            self.close()
            raise Unloadable

    def listen(self, sequence: int, pcm: bytes) -> None:
        """Append a clip of 30 s at most to a sequence, between the model's audio markers."""
        samples, context = samples_of(pcm), self._context
        with ExitStack() as undo:
            floats = samples.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
            clip: Any = mtmd.mtmd_bitmap_init_from_audio(len(samples), floats)
            undo.callback(mtmd.mtmd_bitmap_free, clip)
            chunks: Any = mtmd.mtmd_input_chunks_init()
            undo.callback(mtmd.mtmd_input_chunks_free, chunks)
            part: Any = ctypes.pointer(ctypes.pointer(mtmd.mtmd_input_part(bitmap=clip)))
            end: Any = ctypes.pointer(llama_pos())
            status = mtmd.mtmd_tokenize_from_parts(self._handle, chunks, part, 1, False)
            status = status or mtmd.mtmd_helper_eval_chunks(
                self._handle,
                context.handle,
                chunks,
                context.length(sequence),
                sequence,
                context.batch_size,
                False,
                end,
            )
        if status:
            raise RuntimeError(f"llama.cpp couldn't take in the audio (status {status})")

    def close(self) -> None:
        """Free the projector."""
        mtmd.mtmd_free(self._handle)
