"""What every feature's pages share: access, downloads and chart styles."""
