"""Whom a detector fails: error rates by group, and tests of their differences.

The folder has the name of its main function, so `core.audit(predictions)` calls that.
"""

import sys
from types import ModuleType
from typing import Any


class _Callable(ModuleType):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        from .report import audit

        return audit(*arguments, **options)


sys.modules[__name__].__class__ = _Callable
