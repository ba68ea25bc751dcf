#include "frontends/haskell/types/predicates.h"

bool hs_subject_determines(const HsEntity *class)
{
    return class && hs_has_several_parameters(class) &&
           HS_IS_ONE_OF(class, "MonadState", "MonadReader", "MonadWriter", "MonadError");
}

uint32_t hs_subject_position(const HsEntity *class)
{
    return hs_subject_determines(class) ? 1 : 0;
}

// After an error the type may be a stand-in, which then serves for every argument.
HsClassArguments hs_class_arguments(HsPredicate predicate)
{
    HsType *type = predicate.type;
    HsClassArguments arguments = {{type, type, type}, 1};
    if (!hs_has_several_parameters(predicate.class))
        return arguments;
    arguments.count = hs_parameter_count(predicate.class);
    g_assert(arguments.count <= HS_MAX_CLASS_PARAMETERS);
    for (uint32_t i = arguments.count; i-- > 0 && type->tag == TYPE_APPLY; type = type->left)
        arguments.items[i] = type->right;
    return arguments;
}

HsType *hs_subject(HsPredicate predicate)
{
    return hs_class_arguments(predicate).items[hs_subject_position(predicate.class)];
}

HsPredicate hs_predicate_new(HsTypes *types, HsEntity *class, HsType *const *arguments)
{
    if (!hs_has_several_parameters(class))
        return (HsPredicate){class, arguments[0]};
    HsType *type = hs_type_name(types, class);
    for (uint32_t i = 0; i < hs_parameter_count(class); i++)
        type = hs_type_apply(types, type, arguments[i]);
    return (HsPredicate){class, type};
}

HsPredicate hs_with_subject(HsTypes *types, HsPredicate predicate, HsType *subject)
{
    HsClassArguments arguments = hs_class_arguments(predicate);
    arguments.items[hs_subject_position(predicate.class)] = subject;
    return hs_predicate_new(types, predicate.class, arguments.items);
}
