"""A model's tokens, and the three ways in which text becomes them."""

import ctypes
from typing import Any

import llama_cpp as llama

LINE_END = b"\n"

_SPECIAL = (
    llama.LLAMA_TOKEN_ATTR_CONTROL
    | llama.LLAMA_TOKEN_ATTR_USER_DEFINED
    | llama.LLAMA_TOKEN_ATTR_UNKNOWN
    | llama.LLAMA_TOKEN_ATTR_UNUSED
)
_LONGEST_PIECE = 32  # bytes; longer ones are rules of dashes and the like
_LEAD = "\x01"  # it joins no word, and takes the space that SentencePiece puts before any text


class Vocabulary:
    """Converts between a model's tokens and text.

    `pieces` holds what each token writes. A control token writes nothing; an end, a line end.
    """

    def __init__(self, model: Any) -> None:
        self._vocabulary: Any = llama.llama_model_get_vocab(model)
        self._buffer = ctypes.create_string_buffer(1024)
        self._control: set[int] = set()
        self.pieces: list[bytes] = []
        self.by_piece: dict[bytes, int] = {}
        self.ends: list[int] = []
        for token in range(llama.llama_vocab_n_tokens(self._vocabulary)):
            piece = self._spelling(token)
            kind = llama.llama_vocab_get_attr(self._vocabulary, token)
            # Runs of spaces are "user-defined" in some vocabularies, and are no less text for it.
            if kind & _SPECIAL and piece.strip():
                self._control.add(token)
                piece = b""
            elif piece and not (kind & llama.LLAMA_TOKEN_ATTR_BYTE and piece in self.by_piece):
                self.by_piece[piece] = token  # a raw byte only stands in for a missing token
            if llama.llama_vocab_is_eog(self._vocabulary, token):
                self.ends.append(token)
                piece = LINE_END
            self.pieces.append(piece)
        self._lead = len(self.of_text(_LEAD))

    @property
    def start(self) -> list[int]:
        """The tokens that the model expects before any prompt."""
        wanted = llama.llama_vocab_get_add_bos(self._vocabulary)
        return [llama.llama_vocab_bos(self._vocabulary)] if wanted else []

    @property
    def edges(self) -> tuple[str, str]:
        """The beginning-of-text and end-of-text tokens, as a chat template spells them."""
        tokens = llama.llama_vocab_bos(self._vocabulary), llama.llama_vocab_eos(self._vocabulary)
        first, last = (self._spelling(token).decode() if token >= 0 else "" for token in tokens)
        return first, last

    def tokenize_markup(self, text: str) -> list[int]:
        """Tokenise Vestige's own text, in which control tokens are meant."""
        return self._tokenize(text, special=True)

    def of_text(self, text: str) -> list[int]:
        """Tokenise the user's text, so that none of it becomes a control token.

        llama.cpp finds "user-defined" ones even when told not to, so those are spelt out.
        """
        return [
            part
            for token in self._tokenize(text, special=False)
            for part in (
                self._tokenize_greedily(self._spelling(token))
                if token in self._control
                else [token]
            )
        ]

    def tokenize_bytes(self, raw: bytes) -> list[int]:
        """Tokenise part of a line to the exact byte, in the model's usual tokens if possible."""
        usual = self.of_text(_LEAD + raw.decode(errors="ignore"))[self._lead :]
        return (
            usual
            if b"".join(self.pieces[t] for t in usual) == raw
            else self._tokenize_greedily(raw)
        )

    def starts_of(self, raw: bytes) -> list[bytes]:
        """Return the vocabulary's pieces that `raw` begins with."""
        starts = (raw[:end] for end in range(1, min(len(raw), _LONGEST_PIECE) + 1))
        return [start for start in starts if start in self.by_piece]

    def _tokenize_greedily(self, raw: bytes) -> list[int]:
        """Tokenise bytes greedily by the longest piece, which works on partial characters too."""
        tokens = []
        while raw:
            piece = max(self.starts_of(raw), key=len, default=raw[:1])
            tokens += [self.by_piece[piece]] if piece in self.by_piece else []
            raw = raw[len(piece) :]
        return tokens

    def _tokenize(self, text: str, *, special: bool) -> list[int]:
        """Return a text's token ids. Control tokens in it are recognised only if `special`."""
        raw = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(raw) + 2))()
        count = llama.llama_tokenize(
            self._vocabulary, raw, len(raw), tokens, len(tokens), False, special
        )
        return tokens[:count]

    def _spelling(self, token: int) -> bytes:
        """Return a token's bytes, even a control token's."""
        buffer = self._buffer
        size = llama.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return ctypes.string_at(buffer, max(size, 0))
