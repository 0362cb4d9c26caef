<?php
// Rewrites the listed files so that each call shows php_tracer.php its receiver. Every line stays in its place.

final class Instrumenter
{
    private const NAMES = [T_STRING, T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED, T_NAME_RELATIVE, T_STATIC];
    private const ARROWS = [T_OBJECT_OPERATOR, T_NULLSAFE_OBJECT_OPERATOR];
    private const OPENERS = ['(', '[', '{', T_ATTRIBUTE, T_CURLY_OPEN, T_DOLLAR_OPEN_CURLY_BRACES];

    private array $tokens;
    private array $code;
    private array $openers = [];
    private array $enclosing = [];
    private array $before = [];
    private array $replaced = [];

    public function __construct(private string $path)
    {
        $this->tokens = PhpToken::tokenize(file_get_contents($path));
        $this->code = array_values(array_filter($this->tokens, fn ($token) => !$token->isIgnorable()));
        $open = [];
        foreach ($this->code as $at => $token) {
            $this->enclosing[$at] = $open ? end($open) : -1;
            if ($this->is($at, self::OPENERS)) {
                $open[] = $at;
            } elseif ($this->is($at, [')', ']', '}'])) {
                $this->openers[$at] = array_pop($open) ?? 0;
            }
        }
    }

    /** Lists the functions that the file declares outside classes, which take no modifier. */
    public function functions(): array
    {
        $declares = fn ($at) => $this->is($at - 1, [T_FUNCTION]) && $this->is($at, [T_STRING])
            && ($at < 2 || $this->is($at - 2, [';', '{', '}']));
        return array_map(fn ($at) => $this->code[$at]->text, array_filter(array_keys($this->code), $declares));
    }

    public function rewrite(array $functions): void
    {
        foreach ($this->code as $at => $token) {
            if (!$this->is($at + 1, ['(']) || !$this->is($at, self::NAMES) || $this->isConstant($at)) {
                continue;
            }
            $name = preg_replace('/.*\\\\/', '', $token->text);
            $site = var_export("$token->line $name $this->path", true);
            if ($this->is($at - 1, self::ARROWS)) {
                $this->wrapReceiver($at - 2, $site);
            } elseif ($this->is($at - 1, [T_DOUBLE_COLON])) {
                if ($this->is($at - 2, self::NAMES) && !$this->is($at - 3, [...self::ARROWS, T_DOUBLE_COLON])) {
                    $this->replaced[$token->pos] = "{\\CallTracer::scoped($site, {$this->code[$at - 2]->text}::class, '$name')}";
                }
            } elseif ($this->is($at - 1, [T_NEW])) {
                $this->replaced[$token->pos] = "(\\CallTracer::constructed($site, $token->text::class))";
            } elseif (isset($functions[$name]) && !$this->is($at - 1, [T_FUNCTION, '&'])) {
                $this->replaced[$token->pos] = "\\CallTracer::called($site, $token->text(...))";
            }
        }
        $written = fn ($token) => ($this->before[$token->pos] ?? '') . ($this->replaced[$token->pos] ?? $token->text);
        file_put_contents($this->path, implode('', array_map($written, $this->tokens)));
    }

    private function wrapReceiver(int $last, string $site): void
    {
        $first = $this->startOfChain($last);
        if ($first !== null && !$this->is($first - 1, [T_CURLY_OPEN, T_NEW, '$'])) {
            $start = $this->code[$first]->pos;
            $this->before[$start] = "\\CallTracer::receiver($site, " . ($this->before[$start] ?? '');
            $this->before[$this->code[$last + 1]->pos] = ')';
        }
    }

    /** Gives null for a chain with `?->`, which would no longer skip the rest, and for forms that are not known. */
    private function startOfChain(int $at): ?int
    {
        while (!$this->is($at + 1, [T_NULLSAFE_OBJECT_OPERATOR]) || !isset($moved)) {
            $moved = true;
            if ($this->is($at, [')', ']'])) {
                $at = $this->openers[$at];
                if (!$this->is($at - 1, [T_VARIABLE, ']', ...self::NAMES])) {
                    return $this->is($at - 1, [')', '}']) && !$this->endsStatement($at - 1) ? null : $at;
                }
                $at--;
            } elseif (!$this->is($at, [T_VARIABLE, ...self::NAMES])) {
                return null;
            } elseif ($this->is($at - 1, [...self::ARROWS, T_DOUBLE_COLON])) {
                $at -= 2;
            } else {
                return $at;
            }
        }
        return null;
    }

    private function endsStatement(int $at): bool
    {
        return $this->is($at, ['}']) && $this->is($this->openers[$at] - 1, [')', T_ELSE, T_FINALLY]);
    }

    /** Tells whether `new` may stand in a constant expression here: an attribute, a default or a static's value. */
    private function isConstant(int $at): bool
    {
        for ($open = $this->enclosing[$at]; $open >= 0 && !$this->is($open, ['{']); $open = $this->enclosing[$open]) {
            $isSignature = $this->is($open - 1, [T_FUNCTION, T_FN]) || $this->is($open - 2, [T_FUNCTION]);
            if ($isSignature || $this->is($open, [T_ATTRIBUTE])) {
                return true;
            }
        }
        return $this->is($at - 2, ['=']) && $this->is($at - 4, [T_STATIC, T_CONST]);
    }

    /** A piece of a string is never punctuation, whatever its text. */
    private function is(int $at, array $kinds): bool
    {
        $token = $this->code[$at] ?? null;
        return $token && !$token->is([T_ENCAPSED_AND_WHITESPACE, T_INLINE_HTML]) && $token->is($kinds);
    }
}

ini_set('memory_limit', '-1');
$files = array_map(fn ($path) => new Instrumenter($path), json_decode(file_get_contents(getenv('TRACE_PATHS'))));
$functions = array_flip(array_merge(...array_map(fn ($file) => $file->functions(), $files)));
foreach ($files as $file) {
    $file->rewrite($functions);
}
