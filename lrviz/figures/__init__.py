"""What each live figure shows."""
