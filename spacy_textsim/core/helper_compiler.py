"""A quicker way to compile helpers, whose code only ever runs as a part of some kernel.

numba would optimise each helper with all that it calls, and make machine code of it, only to do
both again in every caller. Here that is done once, in the kernel.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(context.codegen(), function.__qualname__)
        compiled = super().compile_extra(function)
        # numba files a callee's code under a built-in function, which it never calls.
        entry_point = object().__sizeof__
        context.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)
