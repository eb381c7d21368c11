from voicerank.cli.main import main

main()
