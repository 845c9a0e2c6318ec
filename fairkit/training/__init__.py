"""The training loop, and what it needs: objectives, resuming, LoRA and several processes."""
