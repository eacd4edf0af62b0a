from shoplore_cli.main import app

app(prog_name="shoplore")
