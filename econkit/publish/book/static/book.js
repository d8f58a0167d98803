// On a phone the page's contents cover the text, and the theme leaves them open after a choice.
document.querySelector(".toc-drawer")?.addEventListener("click", event => {
  if (event.target.closest("a")) document.getElementById("__toc").checked = false
})
