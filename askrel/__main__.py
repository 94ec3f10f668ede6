from askrel.commands.process import guarded


def main() -> None:
    with guarded():  # Before the imports, so that Ctrl-C is quiet during them too.
        from askrel.cli import app
        from askrel.commands.console import show_notices

        show_notices()
        app()


if __name__ == "__main__":
    main()
