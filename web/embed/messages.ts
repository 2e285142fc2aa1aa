// The messages between `<wadi-embed>` and its frame. Pages may keep an old `embed.js`, so their meaning must not change.

export interface FromFrame {
  wadiHeight: number;
}

export interface ToFrame {
  wadiTheme: string;
}
