"""What the two web apps share: listening, telling foreign requests, pages and a style sheet."""
