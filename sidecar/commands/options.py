"""Defines the options that several commands share."""

import click

FOLDER = click.Path(exists=True, file_okay=False)
ROOT_HELP = "A folder of the project."

root_option = click.option("--root", type=FOLDER, default=".", help=ROOT_HELP)
