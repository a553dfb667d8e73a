import { useState } from 'preact/hooks';
import { Button, IconButton } from '../controls/Button.tsx';
import { choose } from '../intake/Choosers.tsx';
import { startOver } from '../intake/intake.ts';
import { t } from '../language/translate.ts';
import { chosenLanguage, chosenTheme, language, theme } from '../state/preferences.ts';

function CopyLink() {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(location.href);
    setCopied(true);
    setTimeout(setCopied, 2000, false);
  }
  // Only secure pages have a clipboard.
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      icon={copied ? 'done' : 'link'}
      label={t(copied ? 'Copied' : 'Copy a link to this view, without the data')}
      onClick={copy}
    />
  );
}

export function Header({ working }: { working: boolean }) {
  const otherLanguage = language.value === 'en' ? 'zh-CN' : 'en';
  const otherTheme = theme.value === 'dark' ? 'light' : 'dark';
  return (
    <header>
      <button type="button" class="brand" title={t('Start over')} onClick={startOver}>
        <img src="./icon.svg" alt="" width={26} height={26} />
        dropreduce
      </button>
      {working && (
        <>
          <Button icon="folder" onClick={() => choose('files')}>
            <span class="roomy">{t('Open other files')}</span>
          </Button>
          <CopyLink />
        </>
      )}
      <button
        type="button"
        class="button quiet neutral"
        lang={otherLanguage}
        onClick={() => {
          chosenLanguage.value = otherLanguage;
        }}
      >
        {otherLanguage === 'en' ? 'English' : '中文'}
      </button>
      <IconButton
        icon={otherTheme}
        label={t(otherTheme === 'dark' ? 'Dark theme' : 'Light theme')}
        onClick={() => {
          chosenTheme.value = otherTheme;
        }}
      />
    </header>
  );
}
