"""SQLite with FTS5, which search needs and the stock recipe leaves out."""

import os

import sh
from pythonforandroid.logger import shprint
from pythonforandroid.recipes.sqlite3 import Sqlite3Recipe
from pythonforandroid.util import current_directory


class SearchingSqlite3Recipe(Sqlite3Recipe):
    def build_arch(self, arch):
        env, folder = self.get_recipe_env(arch), self.get_build_dir(arch.arch)
        options = [f"--host={arch.command_prefix}", "--disable-tcl", "--enable-fts5"]
        with current_directory(folder):
            shprint(sh.Command("./configure"), f"--prefix={folder}", *options, _env=env)
            shprint(sh.make, f"-j{os.cpu_count()}", _env=env)


recipe = SearchingSqlite3Recipe()
