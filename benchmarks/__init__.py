"""Scripts behind the manual's performance page. Run them on a machine that is otherwise idle."""
