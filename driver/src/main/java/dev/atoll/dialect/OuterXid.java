package dev.atoll.dialect;

import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.transaction.xa.Xid;

/** The xid of an outer transaction manager, as the name of a branch. It fits PostgreSQL's 200 characters. */
public record OuterXid(String name) implements Xid {
    private static final Pattern FORM = Pattern.compile("atoll-outer\\.[0-9a-f]{1,8}\\.[\\w-]*\\.[\\w-]*");

    public static OuterXid of(Xid xid) {
        return of(xid.getFormatId(), xid.getGlobalTransactionId(), xid.getBranchQualifier());
    }

    public static OuterXid of(int format, byte[] global, byte[] branch) {
        Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
        return new OuterXid(String.join(
                ".",
                "atoll-outer",
                Integer.toHexString(format),
                encoder.encodeToString(global),
                encoder.encodeToString(branch)));
    }

    public static Optional<OuterXid> parse(String name) {
        return FORM.matcher(name).matches() ? Optional.of(new OuterXid(name)) : Optional.empty();
    }

    @Override
    public int getFormatId() {
        return Integer.parseUnsignedInt(part(1), 16);
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return Base64.getUrlDecoder().decode(part(2));
    }

    @Override
    public byte[] getBranchQualifier() {
        return Base64.getUrlDecoder().decode(part(3));
    }

    private String part(int index) {
        return name.split("\\.", -1)[index];
    }
}
