from shoplore_business_memory.app import NAME, running
from shoplore_common import app
from shoplore_common.settings import BackEndSettings


def main() -> None:
    app.run(NAME, BackEndSettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main()
