(variadic_parameter) @rest @parameter
