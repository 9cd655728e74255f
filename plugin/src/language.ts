export type Language = 'en' | 'zh'

/** Picks the words for the user. Both languages stand together, so neither can be forgotten. */
export type Say = (en: string, zh: string) => string

export const speaker =
  (language: Language): Say =>
  (en, zh) =>
    language === 'zh' ? zh : en
