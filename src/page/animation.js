// Plays the frames that src/run/report_animation.c leaves in #film.
async function playFilm(film) {
  const description = JSON.parse(film.querySelector("span").textContent);
  const sheet = film.querySelector("img"), { columns, rows, moments } = description;
  const reader = resized(document.createElement("canvas"), columns, rows);
  await sheet.decode();
  const planes = [...moments, "cover"].map((_, index) => {
    reader.drawImage(sheet, 0, -index * rows);
    return reader.getImageData(0, 0, columns, rows).data.filter((_, i) => i % 4 === 0);
  });
  const cover = planes.at(-1).some(Boolean) ? planes.at(-1) : null;

  film.insertAdjacentHTML("beforeend", `<canvas></canvas><div class=bar><button></button>
    <input class=wide type=range min=0 value=0 aria-label=frame></div>`);
  const viewer = new Viewer(film.querySelector("canvas"));
  const button = film.querySelector("button"), slider = film.querySelector("input");
  let timer = null;
  const show = (index) => {
    slider.value = index;
    viewer.show({ ...description, moment: moments[index], shades: planes[index], cover });
  };
  const play = (on) => {
    clearInterval(timer);
    const next = () => show((slider.valueAsNumber + 1) % moments.length);
    timer = on ? setInterval(next, Math.min(6000 / moments.length, 500)) : null;
    button.textContent = on ? "Pause" : "Play";
  };
  slider.max = moments.length - 1;
  slider.oninput = () => {
    play(false);
    show(slider.valueAsNumber);
  };
  button.onclick = () => play(!timer);
  show(0);
  play(!matchMedia("(prefers-reduced-motion)").matches);
}

playFilm(document.getElementById("film"));
