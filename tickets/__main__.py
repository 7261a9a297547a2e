from tickets.cli.main import main

main()
