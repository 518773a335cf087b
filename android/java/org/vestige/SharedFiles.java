package org.vestige;

import android.content.ClipData;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.provider.OpenableColumns;
import android.webkit.MimeTypeMap;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.Objects;

/**
 * Lets the app that the user picks on the share sheet read one file, where it lies.
 *
 * <p>It isn't exported (see hook.py), so Android admits only the one address that was granted. No
 * copy is made, which a deletion would then have to find.
 */
public class SharedFiles extends ContentProvider {
    private static final String[] COLUMNS = {OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE};

    /** Returns the intent that shows the share sheet for a file. */
    static Intent sheetFor(Context context, String path) {
        String authority = context.getPackageName() + ".shared";
        Uri address = new Uri.Builder().scheme("content").authority(authority).path(path).build();
        Bundle extras = new Bundle();
        extras.putParcelable(Intent.EXTRA_STREAM, address);
        Intent send = new Intent(Intent.ACTION_SEND).setType(typeOf(address)).putExtras(extras);
        send.setClipData(ClipData.newRawUri("", address)); // a grant doesn't cover extras
        return Intent.createChooser(send.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION), null);
    }

    private static String typeOf(Uri address) {
        String extension = address.getPath().substring(address.getPath().lastIndexOf('.') + 1);
        String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(extension);
        return Objects.requireNonNullElse(type, "application/octet-stream");
    }

    @Override
    public boolean onCreate() {
        return true;
    }

    @Override
    public String getType(Uri address) {
        return typeOf(address);
    }

    @Override
    public Cursor query(Uri address, String[] asked, String where, String[] values, String order) {
        File file = new File(address.getPath());
        MatrixCursor rows = new MatrixCursor(asked == null ? COLUMNS : asked);
        rows.newRow()
                .add(OpenableColumns.DISPLAY_NAME, file.getName())
                .add(OpenableColumns.SIZE, file.length());
        return rows;
    }

    @Override
    public ParcelFileDescriptor openFile(Uri address, String mode) throws FileNotFoundException {
        File file = new File(address.getPath());
        return ParcelFileDescriptor.open(file, ParcelFileDescriptor.MODE_READ_ONLY);
    }

    @Override
    public Uri insert(Uri address, ContentValues row) {
        return null;
    }

    @Override
    public int update(Uri address, ContentValues row, String where, String[] values) {
        return 0;
    }

    @Override
    public int delete(Uri address, String where, String[] values) {
        return 0;
    }
}
