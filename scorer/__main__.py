import sys

from scorer.hosts.cli import main

sys.exit(main())
