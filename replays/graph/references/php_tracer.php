<?php
// Records which method each call reaches, in the rows that traces.py describes. The rewritten sources call it.

final class CallTracer
{
    private static array $methods = [];
    private static array $classes = [];
    private static array $functions = [];

    public static function receiver(string $site, mixed $object): mixed
    {
        if (is_object($object)) {
            self::$methods[$site][$object::class] = true;
        }
        return $object;
    }

    public static function scoped(string $site, string $class, string $name): string
    {
        self::$methods[$site][$class] = true;
        return $name;
    }

    public static function constructed(string $site, string $class): string
    {
        return self::$classes[$site] = $class;
    }

    public static function called(string $site, Closure $function): Closure
    {
        self::$functions[$site] ??= (new ReflectionFunction($function))->getFileName();
        return $function;
    }

    public static function write(): void
    {
        $rows = [];
        foreach (self::$methods as $site => $classes) {
            $name = explode(' ', $site)[1];
            foreach (array_keys($classes) as $class) {
                if ($name !== '__construct' && class_exists($class, false) && method_exists($class, $name)) {
                    $rows[] = self::row($site, self::declarations($class, $name));
                }
            }
        }
        foreach (self::$classes as $site => $class) {
            if (class_exists($class, false) && str_ends_with("\\$class", '\\' . explode(' ', $site)[1])) {
                $rows[] = self::row($site, [(new ReflectionClass($class))->getFileName()]);
            }
        }
        foreach (self::$functions as $site => $file) {
            $rows[] = self::row($site, [$file]);
        }
        file_put_contents(getenv('TRACE_FOLDER') . '/' . getmypid() . '.json', json_encode($rows));
    }

    /** Lists the files of the method that runs, and of those that it overrides or implements. */
    private static function declarations(string $class, string $name): array
    {
        $files = [];
        foreach ([$class, ...class_parents($class), ...class_implements($class)] as $type) {
            if (method_exists($type, $name)) {
                $files[] = (new ReflectionMethod($type, $name))->getFileName();
            }
        }
        return $files;
    }

    private static function row(string $site, array $files): array
    {
        [$line, $name, $path] = explode(' ', $site, 3);
        $root = realpath(getenv('TRACE_ROOT')) . DIRECTORY_SEPARATOR;
        $ours = array_filter($files, fn ($file) => $file && str_starts_with($file, $root) && is_file($file));
        $chain = array_map(fn ($file) => strtr(substr($file, strlen($root)), '\\', '/'), $ours);
        return [$path, (int) $line, $name, array_values($chain)];
    }
}

register_shutdown_function([CallTracer::class, 'write']);
