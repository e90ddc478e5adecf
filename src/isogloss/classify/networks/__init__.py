"""Neural methods of classifying text. All need torch."""
