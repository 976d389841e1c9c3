from leafwave.cli import main

raise SystemExit(main())
