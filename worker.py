"""Celery's entry point: `python worker.py` or `celery -A worker worker`."""

import sys

if __name__ == "__main__":
    from tickets.cli.main import main

    main(["worker", *sys.argv[1:]])
else:
    from tickets.worker.start import worker_app

    app = worker_app()
