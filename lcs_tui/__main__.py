from lcs_tui.cli import main

raise SystemExit(main())
