"""The exporter: keeps a current export in the folder that the user chose."""

from vestige.actors.parts import Parts


async def renew(parts: Parts) -> None:
    """Bring the kept export up to date, if there is one."""
