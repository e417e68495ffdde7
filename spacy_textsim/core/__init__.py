"""What every job needs: errors, saved formats, links between components, threads and pages."""
