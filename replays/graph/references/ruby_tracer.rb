# Records which method each written call reaches, in the rows that traces.py describes.
# It requires nothing before the tests have run, so that they choose the versions of their gems.
module CallTracer
  ROOT = "#{File.realpath(ENV.fetch("TRACE_ROOT"))}/"
  RUNNERS = %w[Minitest::Test Test::Unit::TestCase RSpec::Core::Example].freeze
  PATIENCE = 3000 # Tracing is slow, so it rests until the next test after this many calls that showed nothing new.
  CLASS = Kernel.instance_method(:class)
  SINGLETON = Kernel.instance_method(:singleton_class)
  NAME = Module.instance_method(:name)
  METHOD = Module.instance_method(:instance_method)

  @seen = {}
  @paths = Hash.new { |paths, path| paths[path] = relative(path) }
  @lines = Hash.new { |lines, path| lines[path] = File.binread(ROOT + path).lines }
  @left = Float::INFINITY
  @bodies = {}.compare_by_identity

  class << self
    def start
      @trace = TracePoint.new(:call, :c_call) { |event| observe(event) }
      @trace.enable
      TracePoint.trace(:end) { |event| declared(event.self, event.path, event.lineno) }
      at_exit { write }
    end

    def resume
      @left = PATIENCE
      @trace.enable unless @trace.enabled?
    end

    private

    def declared(type, path, line)
      (@bodies[type] ||= []) << [path, line]
      return unless RUNNERS.include?(NAME.bind_call(type))

      type.prepend(Resuming)
      @left = PATIENCE * 100 # Most of the project is still to be loaded.
    end

    def observe(event)
      return @trace.disable if (@left -= 1).negative?

      if event.event == :c_call
        path, line = @paths[event.path], event.lineno
      elsif (from = caller_locations(3, 1)&.first)
        path, line = @paths[from.path], from.lineno
      end
      note(event, path, line) if path
    end

    def note(event, path, line)
      receiver = event.self
      type = Module === receiver ? SINGLETON.bind_call(receiver) : CLASS.bind_call(receiver)
      types = (((@seen[path] ||= {})[line] ||= {})[event.callee_id] ||= {}.compare_by_identity)
      return if types.key?(type)

      @left = [@left, PATIENCE].max
      is_made = event.callee_id == :new && Class === receiver
      types[type] = is_made ? constructed(receiver) : [event.callee_id.to_s, declarations(event, type)]
    end

    # Gives the places of the method that runs and of those that it overrides. One written in C has none.
    def declarations(event, type)
      method = METHOD.bind_call(event.defined_class, event.callee_id)
      above = (METHOD.bind_call(type, event.callee_id) rescue nil)
      return if method.source_location.nil? && method.name != method.original_name # Nothing says who made this alias.

      places = [method.source_location]
      is_above = false
      while above
        places << above.source_location if is_above
        is_above ||= above.owner == method.owner
        above = above.super_method
      end
      places
    rescue NameError
      nil
    end

    # A class counts as declared where its own initialiser is, or else where it is first opened.
    def constructed(type)
      name = NAME.bind_call(type) or return
      initialiser = METHOD.bind_call(type, :initialize)
      own = initialiser.source_location if initialiser.owner == type
      first = Object.const_source_location(name)
      is_ours = first && (first[0] == false || @paths[first[0]]) # Ruby 3.1 gives false for what `autoload` loaded.
      [name[/\w+\z/], is_ours ? [own, *@bodies[type], first].compact : []]
    rescue NameError
      nil
    end

    def relative(path)
      whole = path && File.expand_path(path, ROOT)
      whole.delete_prefix(ROOT) if whole && whole.start_with?(ROOT) && File.file?(whole)
    end

    def spells?(path, line, name)
      @lines[path][line - 1].to_s.match?(/(?<![\w@$])#{Regexp.escape(name)}(?![\w?]|![^=])/n)
    end

    # Leaves out what is not written as a call of that name, such as an operator or `super`.
    def written?(path, line, called, name)
      return false unless name.match?(/\A[A-Za-z_]\w*[?!]?\z/)

      called == :new ? spells?(path, line, "#{name}.new") : spells?(path, line, name)
    end

    # A method that is made from a computed name has no declaration to find, so its calls are not judged.
    def rows(path, line, called, name, places)
      return [] unless places && written?(path, line, called, name.delete_suffix("="))

      ours = places.filter_map { |file, at| [@paths[file], at] if @paths[file] }
      name = name.delete_suffix("=") if ours.any? && accessor?(*ours.first)
      return [[path, line, name, ours.map(&:first)]] if ours.empty? || called == :new || declares?(*ours.first, name)

      [[path, line, name, []], [path, line, name, ours.map(&:first)]]
    end

    # The reader and the writer of an accessor are one declaration.
    def accessor?(path, line) = @lines[path][line - 1].to_s.include?("attr_accessor")

    # A list of attributes may go on below the line that Ruby gives, and an alias has the place of its original.
    def declares?(path, line, name)
      spells?(path, line, name) || @lines[path].join.match?(/(?:alias(?:_method)?\W+|^\s*:)#{Regexp.escape(name)}(?![\w?!])/n)
    end

    def write
      @trace.disable
      require "json"
      found = JSON.parse(File.read(ENV.fetch("TRACE_PATHS"), encoding: "UTF-8")).flat_map do |path|
        @seen.fetch(path, {}).flat_map do |line, calls|
          calls.flat_map { |called, types| types.values.compact.uniq.flat_map { |each| rows(path, line, called, *each) } }
        end
      end
      File.write(File.join(ENV.fetch("TRACE_FOLDER"), "#{Process.pid}.json"), JSON.generate(found))
    end
  end

  module Resuming
    def run(...)
      CallTracer.resume
      super
    end
  end
end

CallTracer.start
