"""How every command takes its arguments."""

from collections import Counter
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperOption

from ..errors import HatelensError


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option that takes one value may not repeat: all but the last would be dropped."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if single and count > 1:
                raise HatelensError(
                    f"{option.opts[0]} is given {count} times, and takes one value. "
                    "Run the command once for each."
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """A shell leaves the `~` of `--out=~/a.csv` as it is."""
        for name, value in ctx.params.items():
            if isinstance(value, Path):
                ctx.params[name] = value.expanduser()
        return super().invoke(ctx)
